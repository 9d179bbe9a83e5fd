"""What `bozza update` needs: downloading a file of bounded size."""

import httpx

from bozza.core.errors import BozzaError
from bozza.i18n import tr

_SECONDS = 60


def new_client() -> httpx.Client:
    return httpx.Client(timeout=_SECONDS, follow_redirects=True)


def download(client: httpx.Client, url: str, most_bytes: int) -> bytes:
    data = bytearray()
    try:
        with client.stream("GET", url) as response:
            for piece in response.raise_for_status().iter_bytes():
                data += piece
                if len(data) > most_bytes:
                    raise BozzaError(
                        "too_large", tr("{url} is far larger than it should be. Try again later.").format(url=url)
                    )
    except (httpx.HTTPError, httpx.InvalidURL):
        message = tr("{url} could not be fetched. Check the connection and try again.").format(url=url)
        raise BozzaError("download_failed", message) from None
    return bytes(data)

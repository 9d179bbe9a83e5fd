"""`bozza connections`: what waits for WhatsApp or the CMS."""

from contextlib import closing

import typer

from bozza.cli.language import local, spoken
from bozza.cli.output import JsonFlag, print_json
from bozza.i18n import tr

app = typer.Typer()

_TITLES = {
    "whatsapp_files": local("Files from WhatsApp, last 30 days"),
    "whatsapp_replies": local("Replies on WhatsApp, last 30 days"),
    "cms_proposals": local("Proposals open with the CMS"),
}


@app.command(help=local("Show what waits for WhatsApp or the CMS, and what went wrong. It calls neither."))
def connections(json: JsonFlag = False) -> None:
    from bozza.connectors.backlog import backlog
    from bozza.connectors.cms.settings import CmsSettings
    from bozza.connectors.whatsapp.settings import whatsapp_settings
    from bozza.settings import Settings
    from bozza.store.workspace import open_workspace

    account = whatsapp_settings()
    provider, queue = account[1].provider if account else None, "cms" if CmsSettings.load() else "desk"
    with closing(open_workspace(Settings())) as store:
        counts = backlog(store)
    if json:
        listed = {name: [count.model_dump() for count in group] for name, group in counts.items()}
        print_json({"whatsapp": provider, "approval_queue": queue, **listed})
        return
    heading = tr("WhatsApp: {provider}\nApproval queue: {queue}")
    print(heading.format(provider=provider or tr("not set up"), queue=queue).say(spoken()))
    for name, group in counts.items():
        if group:
            print(f"\n{_TITLES[name]}")
        for each in group:
            print(f"{each.count:>7}  {each.status}" + (f" ({each.error})" if each.error else ""))

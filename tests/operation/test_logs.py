import json
import subprocess
import sys

from tests.support.office import TAX_CODE

CARELESS = """
import logging, sys, threading, warnings
from bozza.app.logs import start_logging

start_logging()
secret = sys.argv[1]
logging.getLogger("some.library").warning("cannot parse %s", secret)
warnings.warn(secret)
try:
    int(secret)
except ValueError:
    logging.getLogger("bozza.part").exception("parse_failed", extra={"details": {"code": "bad_number"}})
threading.Thread(target=int, args=[secret]).start()
"""


def test_what_libraries_and_exceptions_say_stays_out_of_the_log():
    log = subprocess.run([sys.executable, "-c", CARELESS, TAX_CODE], capture_output=True, text=True, check=True).stderr
    lines = [json.loads(line) for line in log.splitlines()]
    assert [line["level"] for line in lines] == ["warning", "warning", "error", "error"]
    assert {"event": "parse_failed", "code": "bad_number", "error": "ValueError"}.items() <= lines[2].items()
    assert TAX_CODE not in log

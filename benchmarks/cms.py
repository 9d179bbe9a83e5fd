"""What a daemon costs while 2,000 proposals wait in the reference CMS and WhatsApp is set up. Linux only."""

import os
import tempfile
import time
from pathlib import Path

from sqlalchemy import update

from bozza.connectors.cms.submissions import follow_proposals
from bozza.core.hashing import new_id
from bozza.store.tables.connections import SubmissionRow
from bozza.store.tables.papers import ProposalRow
from bozza.store.values import Match
from tests.support.cms import ReferenceCms
from tests.support.connections import serving
from tests.support.intake import count
from tests.support.office import add_paper, office_at, reading
from tests.support.whatsapp import MetaSimulator

WAITING = 2000
SECONDS = 30


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def leave_waiting(office):
    """As they are once submitted. They can share a paper, and the CMS need not hold them: neither is looked at."""
    about = {"paper_id": add_paper(office, None, reading("receipt")), "kind": "receipt", "proposed_by": "workflow"}
    with office.store.writing() as session:
        session.add_all(ProposalRow(id=new_id("pr"), match=Match(), **about) for _ in range(WAITING - 1))
    while follow_proposals(office.store):
        pass
    with office.store.writing() as session:
        session.execute(update(SubmissionRow).values(status="submitted", due_at=None))


def idle_share(home, log, environment):
    with serving(home, log, **environment) as (server, _):
        time.sleep(3)
        before = cpu_seconds(server.pid)
        time.sleep(SECONDS)
        return (cpu_seconds(server.pid) - before) / SECONDS


def main():
    with tempfile.TemporaryDirectory() as scratch, MetaSimulator() as simulator:
        home, key, log = (Path(scratch, name) for name in ("home", "key", "log"))
        with office_at(home, key_file=key) as office, ReferenceCms(Path(scratch, "cms")) as cms:
            leave_waiting(office)
            alone = {"BOZZA_KEY_FILE": str(key), "BOZZA_MAX_WORKERS": ""}
            connected = alone | simulator.environment() | cms.environment() | {"BOZZA_CMS_POLL_SECONDS": ""}
            print(f"Idle without connections: {idle_share(home, log, alone):.1%} of a core")
            print(f"Idle with WhatsApp and a CMS: {idle_share(home, log, connected):.1%} (target: under 2%)")
            assert count(office, SubmissionRow, status="submitted") == WAITING


if __name__ == "__main__":
    main()

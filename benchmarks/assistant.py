"""The assistant's server: its start, the size of its tool list, a draft call, and the largest result.

    python -m benchmarks.assistant

Draft calls are timed on the sample dossier, and again with enough receipts to need several pages.
Reads /proc, so Linux only.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path

from benchmarks.signatures import Server, cpu_seconds, generate
from bozza.demo.specimens.dossier import TAXPAYER, YEAR, sample_dossier
from bozza.demo.specimens.expenses import pharmacy_receipt
from tests.support.programs import BOZZA, run_bozza
from tests.support.returns import town_row, write_rates

EMPTY_SERVER = [sys.executable, "-c", "from mcp.server import MCPServer; MCPServer('empty').run()"]
STARTS = 5
ROUNDS = 20
RECEIPTS = 50
SIGNED_FILES = 60


@contextmanager
def started(command, env):
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | env, text=True
    ) as process:
        yield Server(process)


def first_list(command, env):
    began = time.perf_counter()
    with started(command, env) as server:
        tools = server.ask("tools/list")["tools"]
        return time.perf_counter() - began, cpu_seconds(server.process.pid), tools


def start_up(env):
    ours, empty = zip(
        *((first_list([*BOZZA, "mcp"], env), first_list(EMPTY_SERVER, env)) for _ in range(STARTS)), strict=True
    )
    for column, clock in enumerate(("elapsed", "CPU")):
        mine, theirs = (statistics.median(run[column] for run in runs) for runs in (ours, empty))
        print(f"To the first tools/list, {clock}: {mine:.2f} s; an empty SDK server {theirs:.2f} s; ", end="")
        print(f"{mine / theirs:.2f} times (target: at most 1.3)")
    tools = [{key: tool[key] for key in ("name", "description", "inputSchema")} for tool in ours[0][2]]
    size = len(json.dumps(tools, separators=(",", ":")))
    print(f"Names, descriptions and input schemas of {len(tools)} tools: {size / 1000:.1f} kB (target: under 16)")


class Calls:
    def __init__(self, server):
        self.server, self.seconds, self.bytes = server, defaultdict(list), defaultdict(int)
        # What clock_getcpuclockid(3) gives for the process; /proc counts only in steps of 10 ms.
        self.cpu_clock = ~server.process.pid << 3 | 2

    def __call__(self, tool, **arguments):
        began, spent = time.perf_counter(), time.clock_gettime(self.cpu_clock)
        result = self.server.ask("tools/call", name=tool, arguments=arguments)
        self.seconds[tool].append((time.perf_counter() - began, time.clock_gettime(self.cpu_clock) - spent))
        text = result["content"][0]["text"]
        if result.get("isError"):
            raise SystemExit(f"{tool} failed: {text}")
        self.bytes[tool] = max(self.bytes[tool], len(text.encode()))
        return json.loads(text)


def write_papers(folder, receipts):
    files = sample_dossier(photos=False)
    for number in range(receipts):
        day, lines = date(YEAR, 1, 1) + timedelta(number), [("FARMACO AIC 012745093", Decimal(5 + number))]
        files[f"{number}.pdf"] = pharmacy_receipt(TAXPAYER, day, lines, number=f"0001-{number:04}")
    folder.mkdir(exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)


def draft_calls(call, papers):
    run = call("add_documents", path=str(papers))
    while run["status"] == "pending":
        run = call("get_run", run_id=run["run_id"])
    run = call("open_declaration", run_id=run["run_id"], year=YEAR)
    while call("get_run", run_id=run["run_id"])["status"] == "pending":
        pass
    which = {"declaration_id": run["declaration_id"]}
    call("find_client")
    call("list_documents", **which)
    call.seconds.clear()
    for turn in range(ROUNDS):
        call("get_declaration_draft", **which)
        # A new answer each round, so that no round can reuse the results of another.
        draft = call("answer_question", **which, key="domicile.rate", answer=f"0,{10 + turn}")
        cited = [call("read_normalized_evidence", **which)["evidence"][0]["evidence_id"]]
        edit = call("mutate_declaration_draft", **which, evidence_ids=cited, expected_version=draft["version"])
        for tool in ("validate_declaration", "explain_line", "compare_declarations"):
            call(tool, **which)
        call("get_review", review_id=call("prepare_review", **which)["review_id"])
        call("revert_declaration_mutation", receipt=edit["receipt"], current_version=edit["draft"]["version"])
    print(f"Draft calls on a return of {run['files']} papers, median of {ROUNDS} (target: under 20 ms):")
    for tool, seconds in call.seconds.items():
        elapsed, cpu = (1000 * statistics.median(column) for column in zip(*seconds, strict=True))
        print(f"  {tool:<30}{elapsed:6.1f} ms elapsed, {cpu:5.1f} of the server's CPU")


def main():
    with tempfile.TemporaryDirectory() as scratch:
        papers, signed = Path(scratch, "papers"), Path(scratch, "signed")
        env = {"BOZZA_HOME": f"{scratch}/home", "BOZZA_KEY_FILE": f"{scratch}/key", "BOZZA_ALLOWED_ROOTS": scratch}
        # A rate that cannot be read leaves a question to answer in each round.
        write_rates(Path(scratch), YEAR, town_row("F205", "MILANO", "MI", ("otto", "Aliquota unica")))
        env["BOZZA_MUNICIPAL_RATES"] = scratch
        run_bozza("init", **env).check_returncode()
        start_up(env)
        signed.mkdir()
        generate(signed, range(SIGNED_FILES))
        with started([*BOZZA, "mcp"], env) as server:
            call = Calls(server)
            for receipts in (0, RECEIPTS):
                write_papers(papers, receipts)
                draft_calls(call, papers)
            call("verify_batch", paths=[str(signed)])
            call("doctor")
        tool = max(call.bytes, key=call.bytes.get)
        print(f"Largest result: {call.bytes[tool] / 1000:.1f} kB, from {tool} (target: at most 8)")


if __name__ == "__main__":
    main()

"""The demo: an assistant's calls, made through the registry of `bozza mcp --synthetic`."""

from collections.abc import Callable
from typing import Any

from bozza.core.errors import BozzaError
from bozza.i18n import tr
from bozza.tools.registry import Registry
from bozza.tools.tool import Effect, Failed

Tell = Callable[[str], None]


def take_tour(registry: Registry, tell: Tell) -> dict[str, object]:
    def call(tool: str, **arguments: object) -> Any:
        if isinstance(result := registry.call(tool, arguments), Failed):
            raise BozzaError(
                result.code,
                tr("The demo stopped at {tool}: {code}. Run `bozza doctor`.").format(tool=tool, code=result.code),
            )
        return result.value

    def step(tool: str, what: str) -> None:
        tell(f"{tool:<30}{what}")

    def edit(tool: str, remark: str = "", /, **arguments: object) -> Any:
        receipt = call(tool, **arguments).receipt
        step(tool, f"{receipt.field}: {receipt.before} -> {receipt.after}, version {receipt.to_version}{remark}")
        return receipt

    tell("An invented taxpayer, in memory. These are the calls that an assistant would make.\n")
    which = {"declaration_id": call("find_client").clients[0].declarations[0].declaration_id}
    draft = call("get_declaration_draft", **which)
    step("get_declaration_draft", f"Taxpayer {draft.identity}, year {draft.year}: {_outcome(draft.lines['outcome'])}")
    evidence = call("read_normalized_evidence", **which).evidence[0]
    held = draft.cells[evidence.field]
    step("read_normalized_evidence", f"Health costs ({evidence.field}) are {held}; the papers give {evidence.value}")

    cited = which | {"evidence_ids": [evidence.evidence_id]}
    first = edit("mutate_declaration_draft", ", with a receipt", **cited, expected_version=draft.version)
    undoing = {"receipt": first.model_dump(), "current_version": first.to_version}
    reversion = edit("revert_declaration_mutation", **undoing)
    replay = registry.call("revert_declaration_mutation", undoing | {"current_version": reversion.to_version})
    if not isinstance(replay, Failed):
        raise BozzaError("internal_error", tr("A receipt worked twice. Do not use this installation."))
    step("revert_declaration_mutation", f"The same receipt again is refused: {replay.code}")
    second = edit("mutate_declaration_draft", **cited, expected_version=reversion.to_version)

    review = call("prepare_review", **which)
    step("prepare_review", f"Package {review.sha256[:12]}: {_outcome(review.outcome)}")
    tell("\nThe assistant stops here: no tool approves or sends. Only a person does, on the desk.")
    for question in call("get_declaration_draft", **which).questions:
        tell(f"It would ask: {question.text}")
    tell("\nNext: `bozza serve --demo` shows the desk, and `bozza mcp --synthetic` gives this return to an assistant.")
    beyond_drafts = any(tool.effect not in (Effect.READ, Effect.DRAFT) for tool in registry)
    return {
        "state": review.state,
        "mutation_ids": [first.mutation_id, second.mutation_id],
        "reversion_id": reversion.mutation_id,
        "replay_refused": replay.code,
        "review": {"id": review.review_id, "sha256": review.sha256},
        "outcome": review.outcome,
        "synthetic_data": review.synthetic_data,
        "external_effect_exposed": beyond_drafts or not review.synthetic_data,
    }


def _outcome(euros: int) -> str:
    return f"a refund of {-euros} euros" if euros < 0 else f"{euros} euros to pay"

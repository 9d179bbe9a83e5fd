"""The demo: an assistant's calls, made through the registry of `bozza mcp --synthetic`."""

from collections.abc import Callable
from typing import Any

from bozza.core.errors import BozzaError
from bozza.drafts.returns import Returns
from bozza.i18n import Text, tr
from bozza.tools.registry import Registry
from bozza.tools.tool import Effect, Failed

Tell = Callable[[Text], None]

_OPENING = tr("An invented taxpayer, in memory. These are the calls that an assistant would make.\n")
_DRAFT = tr("Taxpayer {who}, year {year}: {outcome}")
_EVIDENCE = tr("Health costs ({cell}) are {drafted}; the papers give {read}")
_EDITED = tr("{cell}: {before} -> {after}, version {version}, with a receipt")
_REPLAYED = tr("The same receipt again is refused: {code}")
_PACKAGE = tr("Package {hash}: {outcome}")
_STOPS = tr("\nThe assistant stops here: no tool approves or sends. Only a person does, on the desk.")
_ASKS = tr("It would ask: {question}")
_NEXT = tr(
    "\nNext: `bozza serve --demo` shows the desk, and `bozza mcp --synthetic` gives this return to an assistant."
)


def take_tour(registry: Registry, returns: Returns, tell: Tell) -> dict[str, object]:
    def call(tool: str, **arguments: object) -> Any:
        if isinstance(result := registry.call(tool, arguments), Failed):
            raise BozzaError(
                result.code,
                tr("The demo stopped at {tool}: {code}. Run `bozza doctor`.").format(tool=tool, code=result.code),
            )
        return result.value

    def step(tool: str, what: Text) -> None:
        tell(Text.verbatim("{tool:<30}{what}").format(tool=tool, what=what))

    def edit(tool: str, /, **arguments: object) -> Any:
        receipt = call(tool, **arguments).receipt
        step(
            tool,
            _EDITED.format(cell=receipt.field, before=receipt.before, after=receipt.after, version=receipt.to_version),
        )
        return receipt

    tell(_OPENING)
    which = {"declaration_id": call("find_client").clients[0].declarations[0].declaration_id}
    draft = call("get_declaration_draft", **which)
    step(
        "get_declaration_draft",
        _DRAFT.format(who=draft.identity, year=draft.year, outcome=_outcome(draft.lines["outcome"])),
    )
    evidence = call("read_normalized_evidence", **which).evidence[0]
    drafted = draft.cells[evidence.field]
    step("read_normalized_evidence", _EVIDENCE.format(cell=evidence.field, drafted=drafted, read=evidence.value))

    cited = which | {"evidence_ids": [evidence.evidence_id]}
    first = edit("mutate_declaration_draft", **cited, expected_version=draft.version)
    undoing = {"receipt": first.model_dump(), "current_version": first.to_version}
    reversion = edit("revert_declaration_mutation", **undoing)
    replay = registry.call("revert_declaration_mutation", undoing | {"current_version": reversion.to_version})
    if not isinstance(replay, Failed):
        raise BozzaError("internal_error", tr("A receipt worked twice. Do not use this installation."))
    step("revert_declaration_mutation", _REPLAYED.format(code=replay.code))
    second = edit("mutate_declaration_draft", **cited, expected_version=reversion.to_version)

    review = call("prepare_review", **which)
    step("prepare_review", _PACKAGE.format(hash=review.sha256[:12], outcome=_outcome(review.outcome)))
    tell(_STOPS)
    # The tools give a question in English alone.
    for question in returns.view(which["declaration_id"]).questions:
        tell(_ASKS.format(question=question.text))
    tell(_NEXT)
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


def _outcome(euros: int) -> Text:
    refund = tr("a refund of {euros} euros")
    debit = tr("{euros} euros to pay")
    return (refund if euros < 0 else debit).format(euros=abs(euros))

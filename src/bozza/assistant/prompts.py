"""The usual jobs, for a client's menu of prompts."""

from collections.abc import Mapping
from typing import NamedTuple

INSTRUCTIONS = (
    "Bozza reads tax papers and drafts an Italian Modello 730. You get ids, amounts and codes, never a name or a "
    "paper's text; do not open the papers by other means. Never guess an answer or an amount: ask the person, in "
    "their language. Amounts are euros, and a negative outcome is a refund. Your work ends at prepare_review: "
    "only a person files or approves."
)


class Job(NamedTuple):
    """One entry in the menu of prompts, and the instructions that it gives the assistant."""

    title: str
    needs: frozenset[str]
    arguments: Mapping[str, str]
    text: str


JOBS = {
    "prepare_return": Job(
        "Prepare a 730 from a folder of papers",
        frozenset({"add_documents", "prepare_review"}),
        {"folder": "The folder of papers", "year": "The year of the income"},
        "Prepare my 730 for the income of {year} from the papers in {folder}. Call add_documents and follow its "
        "`next`. From get_declaration_draft, tell me what is missing and put each open question to me; relay only "
        "what I answer. Go through the open topics of get_interview with me, calling add_item for what I tell you, and "
        "show me list_suggestions. Then call validate_declaration and prepare_review, and give me the outcome, "
        "whether it is provisional, and the link where I can review it.",
    ),
    "check_prefilled": Job(
        "Check a draft against the pre-filled return",
        frozenset({"find_client", "compare_declarations"}),
        {"year": "The year of the income"},
        "Check my 730 for the income of {year} against the pre-filled one. Find it with find_client, asking me if "
        "there are several, and call compare_declarations. For each difference tell me what it does to the outcome "
        "and, from read_normalized_evidence, what our value rests on. Change nothing unless I say so.",
    ),
    "triage_signed_files": Job(
        "Find the signed files that need attention",
        frozenset({"verify_batch"}),
        {"folder": "The folder of signed files"},
        "Verify the signed files in {folder} with verify_batch. Tell me first which are INVALID, then which are "
        "INDETERMINATE, and why. Give me each one's handle, which I can look up with `bozza resolve HANDLE`. "
        "A verdict is technical, not legal.",
    ),
}

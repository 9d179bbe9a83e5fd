"""From a draft to its review package."""

from bozza.assistant.toolsets.drafts.advice import list_suggestions
from bozza.assistant.toolsets.drafts.aside import propose_setting_aside
from bozza.assistant.toolsets.drafts.draft import answer_question, get_declaration_draft
from bozza.assistant.toolsets.drafts.edits import mutate_declaration_draft, revert_declaration_mutation
from bozza.assistant.toolsets.drafts.evidence import read_normalized_evidence
from bozza.assistant.toolsets.drafts.items import add_item, get_interview, what_if
from bozza.assistant.toolsets.drafts.results import compare_declarations, explain_line, validate_declaration
from bozza.assistant.toolsets.drafts.reviews import get_review, prepare_review

TOOLS = (
    get_declaration_draft,
    read_normalized_evidence,
    mutate_declaration_draft,
    revert_declaration_mutation,
    answer_question,
    get_interview,
    add_item,
    what_if,
    list_suggestions,
    propose_setting_aside,
    validate_declaration,
    explain_line,
    compare_declarations,
    prepare_review,
    get_review,
)

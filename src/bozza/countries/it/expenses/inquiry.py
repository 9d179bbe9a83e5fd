"""What a type may ask about one expense."""

from dataclasses import dataclass

from bozza.reconcile.case import Case
from bozza.reconcile.expense import Expense


@dataclass
class Inquiry:
    case: Case
    expense: Expense

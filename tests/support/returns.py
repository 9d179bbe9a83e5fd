"""Small files of municipal rates, and a calculator for formulas that shares no code with the engine."""

import ast
import math
import operator
import re
from fractions import Fraction

_PAIRS = 12
HEADER = ";".join(
    ["CODICE_CATASTALE;COMUNE;PR;NUMERO_DELIBERA;DATA_DELIBERA;DATA_PUBBLICAZIONE;NOTE;MULTIALIQ;ALIQUOTA;FASCIA"]
    + [f"ALIQUOTA_{n};FASCIA_{n}" for n in range(2, _PAIRS + 1)]
    + ["FLAG_NUOVA;IMPORTO_ESENTE"]
)
FLAT = (",8", "Aliquota unica")


def town_row(code, name, province, *pairs, published="", note=""):
    padded = [*pairs, *[("", "")] * (_PAIRS - len(pairs))]
    return ";".join([code, name, province, "", "", published, note, "NO", *map(";".join, padded), "0", "0"])


def rates_text(rows):
    return "\n".join([HEADER, *rows]) + "\n"


def write_rates(folder, year, *rows):
    (folder / f"Add_comunale_irpef{year}.csv").write_text(rates_text(rows), encoding="utf-8")


_OPERATORS = {ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv}
_FUNCTIONS = {
    "round": lambda exact: math.floor(exact + Fraction(1, 2)),
    "min": min,
    "max": max,
    "trunc4": lambda ratio: Fraction(math.trunc(ratio * 10_000), 10_000),
}


def recompute(formula):
    """The formula in exact fractions, rounded half up to a whole euro."""
    source = re.sub(r"([\d.]+)%", r"(\1 / 100)", formula)

    def value(node):
        match node:
            case ast.BinOp(left, sign, right):
                return _OPERATORS[type(sign)](value(left), value(right))
            case ast.UnaryOp(ast.USub(), operand):
                return -value(operand)
            case ast.Call(ast.Name(name), arguments):
                return _FUNCTIONS[name](*map(value, arguments))
        return Fraction(source[node.col_offset : node.end_col_offset])

    return math.floor(value(ast.parse(source, mode="eval").body) + Fraction(1, 2))

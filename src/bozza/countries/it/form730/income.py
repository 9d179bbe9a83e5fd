"""The total income, and the income that sets the credits."""

from bozza.countries.it.form730.buildings import building_income, flat_tax_base, main_home_deduction
from bozza.countries.it.form730.campione import campione_relief
from bozza.countries.it.form730.flat_pay import tips
from bozza.countries.it.form730.land import land_income
from bozza.countries.it.form730.miscellaneous import other_income
from bozza.countries.it.form730.pay import earned_income
from bozza.countries.it.form730.sheet import Sheet
from bozza.i18n import tr
from bozza.rules.graph import line
from bozza.rules.term import Term, less, not_negative, total


@line("11", "TUIR art. 8", tr("Total income"))
def total_income(sheet: Sheet) -> Term:
    incomes = total((land_income(sheet), building_income(sheet), earned_income(sheet), other_income(sheet)))
    if relief := campione_relief(sheet):
        sheet.because(tr("Income earned in euro at Campione d'Italia is reduced (TUIR art. 188-bis)."))
    return not_negative(less(incomes, relief))


@line("137", "TUIR art. 12(4-bis), 13(6-bis); D.Lgs. 23/2011 art. 3(7)", tr("Reference income"))
def reference_income(sheet: Sheet) -> Term:
    sheet.because(tr("It sets every credit: flat-taxed rents and tips are in, the main home is out."))
    return less(total((total_income(sheet), flat_tax_base(sheet), tips(sheet).flat)), main_home_deduction(sheet))

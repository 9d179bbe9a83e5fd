"""How long a full return takes, explanations included: python -m benchmarks.engine [FOLDER_OF_MUNICIPAL_RATES]"""

import statistics
import sys
import time
from pathlib import Path

from bozza.countries.it.form import Form730

YEAR = 2025
TARGET_MS = 2
EMPLOYEE = "employment_income=31285 irpef_withheld=4900 regional_withheld=446 health_expenses=314"
HOUSEHOLD = (
    "employment_income=92000 irpef_withheld=30000 spouse_months=12 children_with_credit=1 dependent_children=2 "
    "health_expenses=1900 vet_expenses=600 school_expenses=1200 onlus_donation_26=900 mortgage_interest=3800 "
    "social_contributions=900 E27.2=2000 renovation1_spend=20000 renovation1_year=2022 renovation2_spend=60000 "
    "furniture_spend=4000 energy_spend=15000 building1_cadastral_income=900 building1_use=1 "
    "building2_cadastral_income=500 building2_use=3 building2_rent_row_amount=8000 building2_flat_tax_code=1"
)


def cpu_ms(work, repeats):
    """The median of 15 batches."""
    batches = []
    for _ in range(15):
        start = time.process_time()
        for _ in range(repeats):
            work()
        batches.append((time.process_time() - start) * 1000 / repeats)
    return statistics.median(batches)


def main():
    folders = [Path(folder) for folder in sys.argv[1:]]
    form = Form730(folders)
    domicile = "municipality=L219" if folders else "region=13 municipality=L219 domicile.rate=0,8 domicile.threshold=0"
    for name, words, open_cells in (
        ("an employee", EMPLOYEE, ()),
        ("a household with every kind of expense", HOUSEHOLD, ()),
        ("the same with two open questions", HOUSEHOLD, ("E7", "E1.2")),
    ):
        cells = form.parse_inputs(YEAR, dict(word.split("=") for word in f"{words} {domicile}".split()))
        result = form.compute(YEAR, cells, open_cells)
        if result.lines["outcome"].value is None:
            sys.exit(f"The folder has no {YEAR} rates for Turin, so the return would not be complete.")
        taken = cpu_ms(lambda cells=cells, open_cells=open_cells: form.compute(YEAR, cells, open_cells), repeats=50)
        print(f"{name}, {len(cells)} cells to {len(result.lines)} lines: {taken:.2f} ms of CPU (target {TARGET_MS})")


if __name__ == "__main__":
    main()

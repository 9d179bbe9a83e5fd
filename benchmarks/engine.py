"""How long a full return takes, explanations included: python -m benchmarks.engine"""

import statistics
import sys
import time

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
EVERY_QUADRO = (
    f"{HOUSEHOLD} A1.1=300 A1.2=1 A1.3=200 A1.4=365 A1.5=50 C4.1=1 C4.2=2000 C4.8=1 C17.1=600 C17/2.1=700 "
    "D2.1=1 D2.2=900 D4.3=3 D4.4=2000 E62.1=30 E62.2=2022 E62.7=4 E62.8=40000 F2.2=90 G1.2=900 I1.1=100 "
    "G4.1=94 G4.2=2025 G4.3=900 G4.4=100 M31.1=H M31.3=1200 T11.1=20000 T11.2=16500 T41.3=3000 T41.4=2200 "
    "W1.3=20 W1.5=100 W1.8=85000 W1.10=365 W2.3=1 W2.5=100 W2.8=9000 W2.10=365"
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
    form = Form730([])
    for name, words, open_cells in (
        ("an employee", EMPLOYEE, ()),
        ("a household with every kind of expense", HOUSEHOLD, ()),
        ("the same with two open questions", HOUSEHOLD, ("E7", "E1.2")),
        ("the same with land, credits, and quadri M, T and W", EVERY_QUADRO, ()),
    ):
        cells = form.parse_inputs(YEAR, dict(word.split("=") for word in f"{words} municipality=Torino".split()))
        result = form.compute(YEAR, cells, open_cells)
        if result.lines["outcome"].value is None:
            sys.exit(f"The return of {name} is not complete.")
        taken = cpu_ms(lambda cells=cells, open_cells=open_cells: form.compute(YEAR, cells, open_cells), repeats=50)
        print(f"{name}, {len(cells)} cells to {len(result.lines)} lines: {taken:.2f} ms of CPU (target {TARGET_MS})")


if __name__ == "__main__":
    main()

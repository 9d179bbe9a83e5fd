"""The names of the kinds of paper that feed the 730."""

CU = "it.cu"
RETURN = "it.730"
F24 = "it.f24"
EXPORT = "it.ts_export"
MORTGAGE = "it.mortgage_statement"
PHARMACY = "it.pharmacy_receipt"
INVOICE = "it.medical_invoice"
VET = "it.vet_receipt"
RECEIPT = "receipt"

# These surely do not.
IDENTITY = ("it.identity_card", "it.health_card", "identity_card", "passport", "uy.cedula", "pk.cnic")
CUPE = "it.cupe"
INVESTMENTS = "it.investment_report"
VISURA = "it.visura"

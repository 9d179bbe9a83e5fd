"""From papers and answers to cells, in any country: the ledger of evidence, and the questions."""

"""What examines signed files. It loads pyHanko and xmlsec, which can sign, so the assistant never imports it.

Each format's module turns a file into `Examination`s without knowing whom to trust; `judge` makes the verdicts.
"""

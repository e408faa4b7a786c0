"""A bank: many puzzle files, and a sheet of their published answers.

selection   which files to prove, and with which answers
sheet       the `rows` of a sheet, by `from_csv`, `from_json` or `from_workbook`
cells       what a published answer says
answers     each answer, given to the file that has its id
"""

"""Evaluates exported formulas with SymPy alone.

Each line of input is a JSON object: `text`, its `format`, `values` for its symbols, and `G`,
a generating function in s for a general G. Each line of output is a value.
"""

import json
import sys

import sympy
from sympy.parsing.mathematica import parse_mathematica

DIGITS = 50


def evaluate(case):
    values = {sympy.Symbol(n): sympy.sympify(v).evalf(DIGITS) for n, v in case["values"].items()}
    if case["format"] == "mathematica":
        # SymPy's parser of Mathematica stumbles on a keyword of Python, and lacks Abs.
        formula = parse_mathematica(case["text"].replace("lambda", "rate"))
        formula = formula.subs(sympy.Symbol("rate"), sympy.Symbol("lambda"))
        formula = formula.replace(sympy.Function("Abs"), sympy.Abs)
    else:
        formula = sympy.sympify(case["text"])
    definitions, (result,) = formula if isinstance(formula, tuple) else ([], [formula])
    law = sympy.Lambda(sympy.Symbol("s"), sympy.sympify(case["G"]))

    def value(expression):
        if expression.has(sympy.Function("G")):
            expression = expression.replace(sympy.Function("G"), law).doit()
        return expression.xreplace(values).evalf(DIGITS)

    for name, definition in definitions:
        values[name] = value(definition)
    return value(result)


for line in sys.stdin:
    print(sympy.N(evaluate(json.loads(line)), 30))

#!/bin/sh
# Writes the files that manuscript.tex inputs. Then compile that with pdflatex.
set -eu

kjump table nl_k nd_k -k 1..3 --lambda 1..5:1 --k-columns --decimals 4 \
    --label 'loss' --label 'draw' \
    --tex-caption 'The outcomes of normal play for a Poisson law with mean $\lambda$.\label{outcomes}' -o outcomes.tex

kjump plot nl_k nd_k -k 1..2 --lambda 0.01..6 --y-range 0..1 --size 11x7cm \
    --label 'loss, $k = {k}$' --label 'draw, $k = {k}$' --y-label probability \
    --mark ncrit_k --mark-label '\lambda_c^{({k})}' \
    --tex-caption 'Draws begin at $\lambda_c^{(k)}$.\label{draws}' -o draws.tex

kjump formula "H_6'(c_6)" -o slope.tex

kjump critical -k 2 --certificate threshold.json --theorem threshold.tex

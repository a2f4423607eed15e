# The made-up cluster's terms. Every key is optional.
currency: EUR
capacity: 448
node_cores: 32
billing_hour: 0.04

core_watts: 12
pue: 1.3
grams_per_kwh: 230
gpus:
  a100: {gpu_watts: 400}

accounts:
  ecology: {parent: life-sciences, budget: {cost: 250}}
  genomics: {parent: life-sciences}
  life-sciences: {budget: {cost: 6000, since: 2026-03}}
  physics: {budget: {billing_hours: 60000}}

notes:
  least_wasted_hours: 500
  signature: |
    Research Computing
    help@example.org

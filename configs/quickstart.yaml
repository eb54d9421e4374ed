# Does SMOTE help, and what do fewer labels cost? Run with `make run`.
dataset:
  - ionosphere
  - {name: glass, positive: 7}
  - {name: yeast, positive: ME3}
protocol: {kind: holdout, test_size: 50%, repeats: 20}
label_ratio: [20%, 100%]
sampler: [none, smote]
classifier: [cart, adaboost]
metrics: [f_value, g_mean, mcc]

# Why AdaBoost misses the printed MCC on CMC before any sampling: see docs/papers/mmpcc.md.
dataset: {name: cmc, positive: 2, group: none}
protocol: {kind: kfold, folds: 5, repeats: 5}
scaler: none
classifier: {name: adaboost, estimator: {name: cart, max_depth: {sweep: [1, 2, 3]}}}
metrics: [sensitivity, mcc]
tables: {name: depth, rows: max_depth, columns: metric}

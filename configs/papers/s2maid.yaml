# Zhao & Liu 2019, "Semi-supervised classification based mixed sampling for imbalanced data",
# Open Physics 17(1), doi:10.1515/phys-2019-0103 (CC BY 4.0).

# s2maid.csv holds the figures that they print. docs/papers/s2maid.md explains each choice.
# Rows are split one by one, as in the paper, although some are copies of others.
paper: s2maid
dataset:
  - {name: ionosphere, positive: b, group: none}
  - {name: satimage, positive: 3}
  - {name: segment, positive: 1, group: none}
  - {name: glass, positive: 7, group: none}
  - {name: yeast, positive: ME3, group: none}
protocol: {kind: holdout, test_size: 50%, repeats: 100}
label_ratio: [5%, 10%, 15%]
scaler: minmax
methods:
  A1: {classifier: inno}
  A2: {classifier: {name: cosnet, provisional: random, beta: {tune: [0.0001, 0.001, 0.01, 0.1, 1]}}}
  A3: {classifier: evidence_svm}
  S2MAID: {classifier: s2maid}
  # Not in the paper: a plain baseline that ignores the unlabelled rows, and imbrun's own method.
  SVM: {classifier: {name: svm, C: 10, class_weight: balanced}}
  Auto (ours): {classifier: auto}
tuning: {metric: f_value, folds: 3}
metrics: [f_value, g_mean, mcc]
published: s2maid.csv
verdict: {method: S2MAID, rivals: [A1, A2, A3], baseline: SVM, metric: [f_value, g_mean]}
reference: S2MAID
tables:
  - {name: table1, kind: datasets, title: "Table 1. Data sets"}
  - {name: table3, metric: f_value, where: {label_ratio: 5%}, title: "Table 3. F-value, 5% labelled"}
  - {name: table4, metric: f_value, where: {label_ratio: 10%}, title: "Table 4. F-value, 10% labelled"}
  - {name: table5, metric: f_value, where: {label_ratio: 15%}, title: "Table 5. F-value, 15% labelled"}
  - {name: table6, metric: g_mean, where: {label_ratio: 5%}, title: "Table 6. G-mean, 5% labelled"}
  - {name: table7, metric: g_mean, where: {label_ratio: 10%}, title: "Table 7. G-mean, 10% labelled"}
  - {name: table8, metric: g_mean, where: {label_ratio: 15%}, title: "Table 8. G-mean, 15% labelled"}
  - {name: best_printed, kind: best_printed, metric: [f_value, g_mean], where: {method: [SVM, Auto (ours)]}}
figures:
  - {name: printed, kind: published, metric: [f_value, g_mean]}
  - {name: spread, kind: distribution, metric: f_value, where: {label_ratio: 5%}}

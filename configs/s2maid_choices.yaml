# How much the choices in docs/papers/s2maid.md matter, on the splits of the S2MAID study.
dataset:
  - {name: ionosphere, positive: b, group: none}
  - {name: segment, positive: 1, group: none}
  - {name: glass, positive: 7, group: none}
  - {name: yeast, positive: ME3, group: none}
protocol: {kind: holdout, test_size: 50%, repeats: 100}
label_ratio: 15%
methods:
  S2MAID: {classifier: s2maid}
  S2MAID, fold mean: {classifier: {name: s2maid, accuracy: fold_mean}}
  A1: {classifier: inno}
  A1, LGC: {classifier: {name: inno, propagation: lgc}}
  A2: {classifier: {name: cosnet, provisional: random}}
  A2, beta 0.01: {classifier: {name: cosnet, provisional: random, beta: 0.01}}
  A2, propagated: {classifier: cosnet}
tables: {name: choices, metric: f_value, rows: method, columns: dataset}

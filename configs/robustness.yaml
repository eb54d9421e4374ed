# Which methods hold up as the data get worse? It needs the extra `boosting`, for LightGBM.
# No set is beyond an imbalance of 10, so each level of each figure is a mean over all twenty.
dataset:
  - keel/crx
  - keel/ecoli1
  - keel/ecoli3
  - keel/glass0
  - keel/glass6
  - keel/haberman
  - keel/iris0
  - keel/new_thyroid1
  - keel/page-blocks0
  - keel/pima
  - keel/segment0
  - keel/vehicle0
  - keel/vehicle1
  - keel/wisconsin
  - keel/yeast1
  - keel/yeast3
  - cmc
  - dermatology
  - ionosphere
  - wine
protocol: {kind: kfold, folds: 5}

conditions: one_at_a_time
missing_rate:
  - 0
  - {rate: 20%, mechanism: &each [mcar, mar, mnar]}
  - {rate: 40%, mechanism: *each}
  - {rate: 60%, mechanism: *each}
pollution: [0, 10%, 20%, 40%]
label_noise: [0, 10%, 20%, 30%]
imbalance: [none, 10, 20, 40]
labels_per_class: [all, 20, 10, 5, 2]

imputer: median
methods:
  CART: {classifier: cart}
  SMOTE + k-NN: {sampler: smote, classifier: knn}
  Weighted SVM: {classifier: {name: svm, class_weight: balanced}}
  Balanced forest: {classifier: balanced_random_forest}
  Tri-training: {semi_supervised: tri_training, classifier: cart}
  Extra trees: {classifier: extra_trees}
  LightGBM: {imputer: none, classifier: {name: lightgbm, class_weight: balanced}}
  Auto: {imputer: none, classifier: auto}
metrics: mcc

tables:
  - {name: ranks, kind: ranks}
  - {name: mcc, mean_row: true, reference: none}
figures:
  - {name: missing, x: missing_rate, panels: mechanism}
  - {name: pollution, x: pollution, panels: []}
  - {name: label_noise, x: label_noise, panels: []}
  - {name: imbalance, x: imbalance, panels: []}
  - {name: few_labels, x: labels_per_class, panels: []}

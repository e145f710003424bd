task: semantic_scorer
custom_dataset: !function semantic_scorer.plugins.lm_eval.load_cases
test_split: test
output_type: generate_until
doc_to_text: prompt
doc_to_target: expected_decision
generation_kwargs:
  # By default the harness stops at a blank line, which often follows the decision.
  until: []
  do_sample: false
  max_gen_toks: 512
process_results: !function semantic_scorer.plugins.lm_eval.process_results
metric_list:
  - { metric: semantic, aggregation: mean, higher_is_better: true }
  - { metric: strict, aggregation: mean, higher_is_better: true }
  - { metric: decision_accuracy, aggregation: mean, higher_is_better: true }
metadata:
  version: 1

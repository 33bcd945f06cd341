name: vafscope
owner: vafscope
description: Find subclones under selection in tumours
long_description: |
  From somatic variant calls and purities, vafscope finds subclones under selection, estimates their size,
  fitness and age, filters false-positive calls, and writes reports.
type: unrestricted
categories:
  - Variant Analysis
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "{{ tool_name }}, from the vafscope suite"
suite:
  name: suite_vafscope
  description: Find subclones under selection in tumours
  type: repository_suite_definition
exclude:
  - make-test-data.sh
  - workflows

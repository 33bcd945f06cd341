name: simulate
description: Simulate one shard of a training set.
keywords: [cancer, somatic, variants]
input:
  - meta:
      type: map
      description: The shard's id, simulator, number of tumours and seed.
output:
  - set:
      type: file
      description: The shard.
  - versions:
      type: file
      description: Software versions.

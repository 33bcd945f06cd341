name: flag_failures
description: Make the run exit non-zero after it has finished, because samples failed.
keywords: [exit, status, failure]
input:
  - count:
      type: integer
      description: How many samples failed.

# The default recipe with no outside data, for tasks that forbid it. It still reads each word's context.
recipe:
  background: false

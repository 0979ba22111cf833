name: one
name: two

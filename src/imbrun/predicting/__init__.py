"""Taking a method home: choosing it, fitting it to all rows, and labelling new ones."""

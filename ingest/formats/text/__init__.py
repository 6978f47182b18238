"""Tables in plain text: pasted, printed by a program, or drawn with pipes."""

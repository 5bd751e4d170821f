"""The Lark grammars, one for each text format."""

"""A whole paper's page. Papers are listed among the claims, so this has no place in the menu."""

"""Tables: from text to columns, and from columns to series."""

"""Makes small edits of code. Diagnosis tries them as repairs, and the audit as slips that the cases must catch."""

"""Every table, declared once in tables/, and what follows from the declarations: fingerprints, building, state, removal."""

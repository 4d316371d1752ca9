def export_policy(*a): pass
def import_policy(*a): pass

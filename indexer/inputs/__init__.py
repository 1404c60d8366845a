"""How do articles arrive: in tasks for workers, as an upload or as a download?"""

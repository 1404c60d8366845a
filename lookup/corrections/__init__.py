"""What has the user said that names mean?"""

"""Which bytes may hold articles, among a user's files, folders and archives?"""

"""A PostgreSQL server as the database, with the guarantees that SQLite gives."""

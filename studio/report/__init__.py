"""Results for people who are not at the window: tables, charts, pictures and files. Nothing here loads Qt."""

"""Il corredo dello studente: `dati`, `figure`, `controlli` e `quaderno`. Non contiene soluzioni."""

"""Il corredo dello studente: `dati`, `figure` e `controlli`. Non contiene soluzioni."""

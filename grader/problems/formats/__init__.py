"""Problems, papers and marks as terminal text, pages, documents and LMS imports."""

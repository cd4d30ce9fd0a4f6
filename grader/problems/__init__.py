"""Worked problems and concept questions: drawing them, marking answers, and setting papers."""

"""An instructor's own course: its code, its settings, and the frozen form of it that students get."""

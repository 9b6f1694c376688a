"""The model of Jang, Ham, Lee, Chang and Kim (2016)."""

class User:
    def validate(self):
        return True


class Order:
    def validate(self):
        return True

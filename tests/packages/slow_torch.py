"""`make test-torch` runs these, since PyTorch is large and slow to import."""


def test_torch(assert_works, course_with):
    statements = """
        import torch
        import torch.nn.functional as F
        from torch import nn
        from torch.utils.data import DataLoader, TensorDataset
        t = torch.tensor(x, requires_grad=True)
        (t**2).sum().backward()
        assert np.allclose(t.grad.numpy(), 2 * x)
        class Net(nn.Module):
            def __init__(self):
                super().__init__()
                self.layers = nn.Sequential(nn.Conv2d(1, 4, 3), nn.BatchNorm2d(4), nn.Flatten(), nn.Linear(144, 2))
            def forward(self, images):
                return self.layers(images)
        net, batches = Net(), DataLoader(TensorDataset(torch.randn(64, 1, 8, 8), torch.randint(2, (64,))), 32)
        for optimiser in (torch.optim.SGD(net.parameters(), 0.1), torch.optim.Adam(net.parameters())):
            for images, labels in batches:
                optimiser.zero_grad()
                F.cross_entropy(net(images), labels).backward()
                optimiser.step()
        torch.save(net.state_dict(), "net.pt")
        net.load_state_dict(torch.load("net.pt"))
        torch.linalg.svd(torch.randn(5, 3)), torch.func.grad(torch.sum)(torch.ones(2)), str(t)
        assert torch.get_num_threads() == 1 and not torch.cuda.is_available()
    """
    # Importing it takes more time and memory than this.
    assert_works(course_with(["torch"]), statements, "--timeout", "2", "--memory", "256")


def test_tensors_as_inputs_and_results(try_course):
    report = try_course("tensors", ".mean()", ".sum()")
    assert "The errors are added up." in report
    assert "expected  loss = " in report
